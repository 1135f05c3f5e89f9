"""Write scikit-learn's boosted trees in the form that `byline.learning.trees` scores."""


def export_trees(model, digits):
    """Round the leaves to `digits` decimal places, and the thresholds to one more."""

    def nested(nodes, index):
        node = nodes[index]
        if node["is_leaf"]:
            return round(float(node["value"]), digits)
        test = int(node["feature_idx"]), round(float(node["num_threshold"]), digits + 1)
        return [*test, nested(nodes, node["left"]), nested(nodes, node["right"])]

    return [nested(tree.nodes, 0) for (tree,) in model._predictors]
