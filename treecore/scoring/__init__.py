"""How good a tree is: metrics, curves, baselines and cross-validation."""
