// Plays the app on real Node.js, for one vault and without faults, so that the
// snippets meet the real fs, path, crypto, zlib and Buffer and not our copies.
// Usage: node app.js HOME VAULT. It ends with its stdin.

const fs = require('fs'), net = require('net'), path = require('path'), readline = require('readline');
const [home, root] = process.argv.slice(2);

const host = {
  root,
  join: path.join,
  dirname: path.posix.dirname,
  read: place => new Uint8Array(fs.readFileSync(place)).buffer,
  write: fs.writeFileSync,
  mkdir: place => fs.mkdirSync(place, { recursive: true }),
  remove: fs.unlinkSync,
  rename: fs.renameSync,
  copy: fs.copyFileSync,
};
Object.assign(globalThis, { window: globalThis, require });
for (const name of ['obsidian.js', 'commands.js', 'living.js']) {
  new Function('host', fs.readFileSync(path.join(__dirname, '..', name), 'utf8'))(host);
}

net.createServer(socket => readline.createInterface(socket).once('line', async line => {
  const [command, ...args] = JSON.parse(line).argv.filter((arg, i) => i > 0 || !arg.startsWith('vault='));
  const params = Object.fromEntries(args.map(arg => /^([^=]*)=?(.*)$/s.exec(arg).slice(1)));
  socket.end(await handleCommand(command, params) + '\n');
})).listen(path.join(home, '.standin.sock'), () => console.log('ready'));

process.stdin.on('end', () => process.exit()).resume();
