return "the base's sibling"
