// The cut is the mean of two equal values, so it lies on a value and not between two.
// Intent is unclear: splitFunction (src/DecisionTreeClassifier.js) is documented as the mean of two
// values, and TreeNode.featureSplit does not say whether they must differ.
const { DecisionTreeClassifier } = require("ml-cart");

const rows = [[1], [2], [2]];
const labels = [0, 0, 1];
const model = new DecisionTreeClassifier({ minNumSamples: 1 });
model.train(rows, labels);
const got = model.root.splitValue;
console.log(`expected a cut at 1.5, got ${got}`);
process.exit(got === 1.5 ? 0 : 1);
