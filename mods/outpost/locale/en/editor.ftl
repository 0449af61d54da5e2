outpost-editor = Editor
outpost-editor-about = Place, move and link things in the arena, try it, and write it as a level of your own.
outpost-explore = Explore
outpost-explore-about = Walk about the arena, or a level of your own, with nothing to win.
