-- First required during play.
return { uses = 0 }
