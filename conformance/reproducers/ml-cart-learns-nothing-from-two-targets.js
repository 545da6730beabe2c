// One column parts 200 rows perfectly, yet with the default settings all get the mean target.
// Not meant: TreeNode.bestSplit (src/TreeNode.js) seeks the least error, but TreeNode.train takes
// an error of 0 for a gain of 0.
const { DecisionTreeRegression } = require("ml-cart");

const targets = Array.from({ length: 200 }, (_, row) => row % 2);
const model = new DecisionTreeRegression();
model.train(targets.map((target) => [target]), targets);
const got = model.predict([[0], [1]]).join(" and ");
console.log(`expected 0 and 1, got ${got}`);
process.exit(got === "0 and 1" ? 0 : 1);
