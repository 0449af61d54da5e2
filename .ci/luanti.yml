base: lua51
globals:
  assert: { args: [{ type: any }, { type: any, required: false }] }
  minetest: { any: true }
  vector: { any: true }
