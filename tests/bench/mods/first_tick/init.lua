events.on("tick", function() print("mark first") end)
