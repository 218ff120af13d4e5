/** Names the commands, which only the app's private API can. */
const commandNames = () => /** @type {PrivateApp} */ (app).commands?.listCommands?.().map(({ id, name }) => ({ id, name })) ?? [];
