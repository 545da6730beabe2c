// The midpoint rounds down to the lower value, so it parts nothing and the split is lost.
// Not meant: TreeNode.bestSplit (src/TreeNode.js) is documented to return the best gain, and a cut
// that parts these rows exists.
const { DecisionTreeClassifier } = require("ml-cart");

const rows = [[1], [1 + Number.EPSILON]];
const labels = [0, 1];
const model = new DecisionTreeClassifier({ minNumSamples: 1 });
model.train(rows, labels);
const got = model.predict(rows);
console.log(`expected ${labels}, got ${got}`);
process.exit(String(got) === String(labels) ? 0 : 1);
