return { id = mod.id }
