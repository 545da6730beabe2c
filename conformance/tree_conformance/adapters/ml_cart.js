// Adapter for ml-cart's two decision trees: `node ml_cart.js`.
// The library is looked for in the current folder's node_modules, then on NODE_PATH.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");

function load(name) {
  try {
    return createRequire(path.resolve("adapter.js"))(name);
  } catch {
    console.error("ml-cart is missing: install it with `npm install ml-cart` in this folder");
    process.exit(2);
  }
}

const { DecisionTreeClassifier, DecisionTreeRegression } = load("ml-cart");

const HELLO = {
  protocol: 1,
  name: "ml-cart",
  version: load("ml-cart/package.json").version,
  profile: "ml-cart",
  supports: ["gini", "squared_error", "max_depth", "probabilities", "tree"],
};

// A leaf's distribution ends at the last class it saw; the reply lists them all.
function shares(distribution, classes) {
  const stored = distribution.getRow(0);
  return classes.map((_, code) => stored[code] ?? 0);
}

// The library stores no class counts, so the nodes have no weights.
function describe(root, { attributes, targets }) {
  const queue = [root];
  const nodes = [];
  for (const node of queue) {
    if (!node.left) {
      nodes.push(targets ? { prediction: node.distribution } : {});
      continue;
    }
    nodes.push({
      attribute: attributes[node.splitColumn].name,
      threshold: node.splitValue,
      gain: targets ? undefined : node.gain, // With targets it holds the error that is left.
      children: [queue.length, queue.length + 1],
    });
    queue.push(node.left, node.right);
  }
  return nodes;
}

function classify(request, settings) {
  const { classes, rows, labels, queries } = request;
  // The threshold is just above rounding noise.
  const model = new DecisionTreeClassifier({ ...settings, gainThreshold: 1e-12 });
  model.train(rows, labels.map((label) => classes.indexOf(label)));
  return {
    labels: queries.length ? model.predict(queries).map((code) => classes[code]) : [],
    probabilities: queries.map((query) => shares(model.root.classify(query), classes)),
    nodes: describe(model.root, request),
  };
}

function regress(request, settings) {
  const { rows, targets, queries } = request;
  // The error that a split leaves has to pass the threshold, so even 0 would bar a perfect split.
  const model = new DecisionTreeRegression({ ...settings, gainThreshold: -1 });
  model.train(rows, targets);
  return {
    predictions: queries.length ? model.predict(queries) : [],
    nodes: describe(model.root, request),
  };
}

function fit(request) {
  const settings = { minNumSamples: 1, maxDepth: request.options?.max_depth ?? Infinity };
  return request.targets ? regress(request, settings) : classify(request, settings);
}

function answer(line) {
  try {
    const request = JSON.parse(line);
    return request.op === "hello" ? HELLO : fit(request);
  } catch (error) {
    return { error: String(error) };
  }
}

// Lines are split here because newer releases of readline also break at U+2028 within a name.
let pending = "";
process.stdin.setEncoding("utf8").on("data", (chunk) => {
  const lines = (pending + chunk).split("\n");
  pending = lines.pop();
  for (const line of lines) console.log(JSON.stringify(answer(line)));
});
