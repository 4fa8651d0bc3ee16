// ml-random-forest as a conformance peer: reference-bagging conform -- node ml_random_forest.js
// It keeps no bags, so this asks for one tree on every row, with every feature and no least gain.
const { RandomForestClassifier, RandomForestRegression } = require("ml-random-forest");
const { version } = require("ml-random-forest/package.json");

function flatten(root, columns, classifying) {
  const tree = { left: [], right: [], feature: [], threshold: [], value: [] };
  const nodes = [root];
  for (const node of nodes) {
    const isBranch = Boolean(node.left && node.right);
    tree.left.push(isBranch ? nodes.push(node.left) - 1 : -1);
    tree.right.push(isBranch ? nodes.push(node.right) - 1 : -1);
    tree.feature.push(isBranch ? columns[node.splitColumn] : -1);
    tree.threshold.push(isBranch ? String(node.splitValue) : null);
    const leaf = node.distribution;
    tree.value.push(isBranch ? null : classifying ? leaf.maxRowIndex(0)[1] : String(leaf));
  }
  return tree;
}

function fit({ X, y, X_new, classes, settings }) {
  const numbers = (rows) => rows.map((row) => row.map(Number));
  const model = new (classes ? RandomForestClassifier : RandomForestRegression)({
    nEstimators: 1, useSampleBagging: false, noOOB: true, maxFeatures: 1.0, replacement: false, seed: 1,
    treeOptions: {
      minNumSamples: (settings.min_samples_split ?? 2) - 1,
      maxDepth: settings.max_depth ?? Infinity,
      gainThreshold: 0,
    },
  });
  model.train(numbers(X), y.map(Number));
  return {
    trees: [flatten(model.estimators[0].root, model.indexes[0], classes > 0)],
    claims: { predictions: model.predict(numbers(X_new)).map(String) },
  };
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  let reply = {
    protocol: 1,
    library: `ml-random-forest ${version}`,
    conventions: "ml-random-forest",
    capabilities: ["squared_error", "gini", "hard", "max_depth", "min_samples_split"],
  };
  try {
    if (request.op === "fit") reply = fit(request);
  } catch (error) {
    reply = { error: String(error) };
  }
  console.log(JSON.stringify({ id: request.id, ...reply }));
});
