return { source = "base" }
