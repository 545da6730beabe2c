// The root's best split leaves no error, and so is not made, whatever gainThreshold is. With the
// default threshold no other node makes such a split either.
// Not meant: TreeNode.bestSplit (src/TreeNode.js) seeks the least error, but TreeNode.train takes
// that error for a gain, which has to differ from the parent's. At the root that is 0.
const { DecisionTreeRegression } = require("ml-cart");

const model = new DecisionTreeRegression({ minNumSamples: 1, gainThreshold: -1 });
model.train([[1], [2]], [0, 1]);
const got = model.root.left ? `a cut at ${model.root.splitValue}` : "no split";
console.log(`expected a cut at 1.5, got ${got}`);
process.exit(got === "a cut at 1.5" ? 0 : 1);
