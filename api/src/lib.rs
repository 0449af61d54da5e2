//! Tidelock's Lua: the VM, the API of both realms, and heap capture.
