## The loading screen

loading-files = Reading files
loading-mod = Loading { $name }
loading-world = Building the world
loading-client = Nearly there

## Joining a server

joining-connecting = Connecting to { $server }
joining-retrying = No answer from { $server } yet; try { $attempt } of { $attempts }
joining-downloading = Downloading mods: { $done } of { $total }
joining-loading = Loading the server's mods
joining-syncing = Receiving the world
joining-paused = The server is paused; waiting for it to go on
joining-cancel = Cancel (Esc)

## The main menu and the pause menu

menu-continue = Continue
menu-new-game = New game
menu-save = Save game
menu-load = Load game
menu-mods = Mods
menu-options = Options
menu-controls = Controls
menu-main = Main menu
menu-quit = Quit
menu-paused = Paused
menu-back = Back
menu-ok = OK
menu-cancel = Cancel
menu-keys = Enter: choose      Esc: back
menu-keys-pad = A: choose      B: back
menu-skipped =
    { $count ->
        [one] One mod did not load. See Mods.
       *[other] { $count } mods did not load. See Mods.
    }
menu-start-failed = The game could not start
menu-no-mods-title = There is nothing to play
menu-no-mods-text = No mod is loaded, and every game here is a mod.
menu-unsaved-title = This game is not saved
menu-unsaved-text = What you have played since the last save would be lost.
menu-save-first = Save it as an autosave first
menu-do-not-save = Go on without saving

## Saves

saves-save-keys = Enter: save      Delete: delete      Esc: back
saves-save-keys-pad = A: save      X: delete      B: back
saves-load-keys = Enter: load      Delete: delete      Esc: back
saves-load-keys-pad = A: load      X: delete      B: back
saves-new = New save
saves-name-about = Type a name, or take the one that is offered. To replace a save, choose it in the list.
saves-none = There are no saves yet. F5 saves at any moment of play.
saves-unreadable = Cannot be read
saves-played = played { $time }
saves-minutes-ago =
    { $count ->
        [0] Just now
        [one] A minute ago
       *[other] { $count } minutes ago
    }
saves-hours-ago =
    { $count ->
        [one] An hour ago
       *[other] { $count } hours ago
    }
saves-days-ago =
    { $count ->
        [one] A day ago
       *[other] { $count } days ago
    }
saves-mod-missing = { $name } is not installed, so what it saved will lie dormant
saves-overwrite = Replace it
saves-overwrite-title = Replace “{ $name }”?
saves-overwrite-text = The game that it holds gives way to this one.
saves-delete = Delete it
saves-delete-title = Delete “{ $name }”?
saves-delete-text = This cannot be undone.
saves-load-previous = Load the save before it
saves-save-failed = The game was not saved
saves-load-failed = The save could not be loaded
saves-delete-failed = The save could not be deleted

## Options

options-keys = Left, Right: change      Esc: back
options-keys-pad = Left, Right: change      B: back
options-picture = Picture
options-sound = Sound
options-play = Language and mouse
options-low = Low
options-medium = Medium
options-high = High
options-adaptive = Adaptive
options-unlimited = No limit
option-quality = Quality
option-quality-about = The care taken over shadows and detail. Lower is faster.
option-render-scale = Render scale
option-render-scale-about = The share of the window's resolution at which the world is drawn. Adaptive lowers it, and the quality by a step, only as far as it takes to hold the frame rate. Text stays sharp.
option-window-width = Window size
option-window-width-about = You can also drag the window's edge.
option-borderless = Borderless
option-borderless-about = Fills the screen, with no frame. F11 switches it at any time.
option-fps-max = Frame cap
option-fps-max-about = The most frames a second. The game runs at the same speed with any.
option-show-fps = Show frame rate
option-show-fps-about = Shows the frames a second in a corner.
option-volume = All sound
option-volume-about = The loudness of everything.
option-volume-music = Music
option-volume-music-about = The loudness of music.
option-volume-effects = Effects
option-volume-effects-about = The loudness of what happens in the world.
option-volume-voice = Voices
option-volume-voice-about = The loudness of speech.
option-volume-ambience = Ambience
option-volume-ambience-about = The loudness of the surroundings.
option-volume-interface = Interface
option-volume-interface-about = The loudness of menus and the HUD.
option-subtitles = Subtitles
option-subtitles-about = Shows the words of sounds that have any.
option-language = Language
option-language-about = The languages that the loaded mods bring. What is not translated stays in English.
option-mouse-sensitivity = Mouse sensitivity
option-mouse-sensitivity-about = How far a move of the mouse turns the view.
option-invert-mouse = Invert mouse
option-invert-mouse-about = Moving the mouse forward looks down.

## The mod manager

mods-keys = Space: on or off      Page Up, Page Down: reorder      Enter: settings      Esc: back
mods-keys-pad = X: on or off      LB, RB: reorder      A: settings      B: back
mods-apply = Apply
mods-apply-changes = Apply changes
mods-apply-about = Applying reloads the mods and keeps your game. What belongs to a mod that stops lies dormant until it is back. If the reload fails, the game goes on as it was.
mods-apply-title-about = Applying loads the mods that are switched on, for your next game.
mods-apply-failed = The mods could not be applied
mods-discard = Discard changes
mods-leave-title = Apply your changes?
mods-leave-text = You have changed mods or their settings.
mods-folders = Drop new mods into
mods-saves-folder = Saves are in
mods-bundled = comes with Tidelock
mods-running = Running
mods-running-about = It is switched on, and running.
mods-needed = Needed
mods-needed-about = It is switched off, but runs because another mod needs it.
mods-will-load = Will load
mods-will-load-about = It loads when you apply.
mods-will-stop = Will stop
mods-will-stop-about = It stops when you apply.
mods-off = Off
mods-off-about = It is switched off, and no mod that loads needs it.
mods-skipped = Skipped
mods-skipped-about = It is skipped: { $reason }
mods-broken = Broken
mods-broken-about = It cannot load: { $reason }
mods-blocked = Blocked
mods-blocked-about = A mod that was named on the command line could not load with this choice. The reason is shown beside Apply.
mods-suspended = Suspended
mods-suspended-about = It took too much time or memory, and waits until you apply.
mods-needs = Loads after
mods-needed-by = Needed by
mods-optional = { $name }, if that loads
mods-not-installed = { $name }, which is not installed
mods-problems = Problems
mods-errors = Errors so far
mods-conflicts = Conflicts
mods-conflicts-about = Where mods replace the same file or set the same data key, the one that loads last wins.
mods-no-conflicts = These mods have no conflicts.
mods-more-conflicts = There are more than are listed here.
mods-declared = Declared
mods-file = File
mods-data-key = Data key
mods-excludes = { $name } cannot run beside { $other }
mods-only-loads = only { $name } loads
mods-neither-loads = neither loads
mods-wins = { $name } wins over { $others }
mods-enabled = Enabled
mods-place = Place in the list
mods-settings = Settings
mods-no-settings = It has no settings
mods-defaults = Restore the defaults
mods-default = Default: { $value }
