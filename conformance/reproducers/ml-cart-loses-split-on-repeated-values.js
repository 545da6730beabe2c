// Cuts are tried only where neighbouring rows differ in label, so with repeated values the one
// useful cut is missed. Swap the first two rows and it is found.
// Not meant: TreeNode.bestSplit (src/TreeNode.js) is documented to return the best gain.
const { DecisionTreeClassifier } = require("ml-cart");

const rows = [[1], [1], [2]];
const labels = [0, 1, 1];
const model = new DecisionTreeClassifier({ minNumSamples: 1 });
model.train(rows, labels);
const got = model.root.left ? `a cut at ${model.root.splitValue}` : "no split";
console.log(`expected a cut at 1.5 (gain 1/9), got ${got}`);
process.exit(got === "a cut at 1.5" ? 0 : 1);
