"""Where the training data comes from: sources, splits, labels, mixes and augmentation."""
