// Both sides of the only cut have the mean 1, yet the root is split.
// Intent unclear: TreeNode.train (src/TreeNode.js) asks for a gain above gainThreshold, but with
// targets it tests the error that the split leaves.
const { DecisionTreeRegression } = require("ml-cart");

const model = new DecisionTreeRegression({ minNumSamples: 1 });
model.train([[1], [2], [2]], [1, 0, 2]);
const got = model.root.left ? `a cut at ${model.root.splitValue}` : "no split";
console.log(`expected no split, got ${got}`);
process.exit(got === "no split" ? 0 : 1);
