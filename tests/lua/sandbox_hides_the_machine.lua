local check = require("@check")

check.play(function()
    check.same(rawget(io, "open") or rawget(io, "popen") or rawget(io, "read") or rawget(io, "lines"), nil)
    for _, name in ipairs({ "dofile", "loadfile", "getfenv", "setfenv", "ffi", "jit" }) do
        check.same(_G[name], nil)
    end
    -- check: allow
    check.same({ os.execute, os.getenv, os.remove, os.exit, string.dump, package.loadlib, debug.sethook }, {})
    check.same(loadstring("\27Lua"), nil)
    for _, path in ipairs({ "support/check.lua", "../../Cargo.toml", "../../../Cargo.toml" }) do
        check.same(vfs.read(path), nil)
    end
end)
