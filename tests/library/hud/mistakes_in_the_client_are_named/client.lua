local ok, message = pcall(require, "@std/hud")
assert(not ok and string.find(message, "@std/NAME/client", 1, true), message)
