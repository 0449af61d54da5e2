## Chat, the scoreboard and spectators

chat-hint = Say something. Enter sends it, Esc does not.
chat-joined = { $name } has joined
chat-watches = { $name } has come to watch
chat-left = { $name } has left
scoreboard-score = Score
scoreboard-ping = Ping
scoreboard-more = and { $count } more
scoreboard-spectators = Watching: { $names }
spectator-following = Following { $name }   ·   { $previous }, { $next }: another   ·   { $fly }: fly
spectator-flying = Flying   ·   { $previous }, { $next }: follow a player

## The host's own actions

action-together = Playing together
action-spectating = Watching
action-text-chat = Chat
action-player-list = List the players
action-spectate-next = Next player
action-spectate-previous = Previous player
action-spectate-fly = Fly
action-spectate-rise = Fly up or down
action-fly-forward = Fly forward
action-fly-back = Fly back
action-fly-left = Fly left
action-fly-right = Fly right
action-fly-up = Fly up
action-fly-down = Fly down
action-spectate-fast = Fly fast
action-spectate-look = Look

## Joining

menu-join = Join a game
menu-leave = Leave the game
menu-goes-on = { $name }  ·  not paused
join-by-address = By address
join-address = Address
join-address-hint = host, or host:port
join-name = Your name
join-password = Password
join-password-hint = if it has one
join-spectate = Only watch
join-go = Join
join-warning = A server's mods are downloaded to this machine, and run in the sandbox.
join-nearby = On the local network
join-searching = Searching. No game has answered yet.
join-no-search = The search is off, since `lan_search` is empty.
join-search-failed = The search could not start: { $reason }
join-failed = Not connected

## Opening a game to others

menu-together = Play together
together-closed = Only you are playing
together-opened = Open to others
together-reach = Who can join
together-machine = This machine
together-network = The local network
together-machine-about = Only programs on this machine can reach the game.
together-network-about = Any machine that can reach this one can find the game, and ask to join it.
together-about = Those who join download your mods. While the game is open, this menu does not stop it.
together-unguarded = With no password, anyone there can join.
together-port = Port
together-bad-port = A port is a number from 1 to 65535, or 0 for any that is free.
together-no-password = none
together-limit = Most players
together-name = Name of the game
together-open = Open the game
together-failed = The game could not be opened
together-at-address = Others join at { $address }.
together-at-port = Others join at this machine's address, on port { $port }.
together-close = Close the game to others
together-players = Players
together-nobody = Nobody has joined yet.
together-ping = { $ping } ms
together-arriving = joining
together-kick = Kick
together-ban = Ban
together-kick-text = A player who is kicked can join again. One who is banned cannot, until `unban` in the console.
together-refused = That did not work
together-end-title = Others are playing
together-end-text = This ends the game for them.
together-end = Go on
