// A node is not split when its best gain happens to equal its parent's, here 1/8.
// Not meant: TreeNode.train (src/TreeNode.js) says that the check is "to avoid infinite recursion",
// and no documented option stops these nodes.
const { DecisionTreeClassifier } = require("ml-cart");

const rows = [[1], [2], [3], [4], [5], [6], [7], [8]];
const labels = [0, 1, 0, 0, 1, 1, 0, 1];
const model = new DecisionTreeClassifier({ minNumSamples: 1 });
model.train(rows, labels);
const got = model.predict(rows);
console.log(`expected ${labels}, got ${got}`);
process.exit(String(got) === String(labels) ? 0 : 1);
