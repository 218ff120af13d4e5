// What makes the app a living one: a user at the keyboard, tabs, plugins and
// their commands. The standin: commands here let a test play those parts.

const { vault, workspace } = app;

// An editor holds the text without its byte order mark and with plain newlines,
// and saves it so. It never merges: a change on disk replaces what was typed.
class EditorView {
  dirty = false;
  from = { line: 0, ch: 0 };
  to = { line: 0, ch: 0 };
  editor = {
    getCursor: end => end == 'from' ? this.from : this.to,
    replaceRange: (text, at) => {
      this.text = this.text.slice(0, this.offset(at)) + text + this.text.slice(this.offset(at));
      this.dirty = true;
    },
    getSelection: () => this.text.slice(this.offset(this.from), this.offset(this.to)),
  };
  constructor(file) { this.file = file; }
  offset({ line, ch }) { return this.text.split('\n').slice(0, line).reduce((at, text) => at + text.length + 1, ch); }
  async load() {
    this.text = (await vault.read(this.file)).replaceAll('\r\n', '\n');
    this.dirty = false;
  }
  requestSave() { this.dirty = true; }
  async save() {
    this.dirty = false;
    await vault.modify(this.file, this.text);
  }
}

const leaves = [], recent = [];
let front = null;

class Leaf {
  view = {};
  getViewState() { return { state: { file: this.path } }; }
  detach() {
    leaves.splice(leaves.indexOf(this), 1);
    if (front == this) front = leaves.at(-1) ?? null;
  }
  async openFile(file, { eState, active = true } = {}) {
    if (active && front?.path) recent.unshift(front.path);
    Object.assign(this, { path: file.path, eState, view: { file } });
    if (file.extension == 'md') await (this.view = new EditorView(file)).load();
    if (active) front = this;
  }
}

Object.assign(workspace, {
  getActiveFile: () => front?.view.file ?? null,
  getLastOpenFiles: () => [...new Set(recent)].slice(0, 10),
  getLeaf: newTab => newTab || !front ? leaves[leaves.push(new Leaf()) - 1] : front,
  setActiveLeaf: leaf => void (front = leaf),
  getMostRecentLeaf: () => front,
  // Like the real one, it stops at a callback that returns something.
  iterateAllLeaves: visit => void leaves.some(visit),
});
Object.defineProperty(workspace, 'activeEditor', { get: () => front?.view.editor ? front.view : null });

vault.on('modify', ({ path }) => leaves.forEach(({ view }) => view.file?.path == path && view.load?.()));

const commands = [
  { id: 'editor:toggle-bold', name: 'Toggle bold' },
  { id: 'app:reload', name: 'Reload app without saving' },
  { id: 'linter:lint-file', name: 'Linter: Lint the current file', run: () => vault.process(front.view.file, text => text.trim() + '\n') },
];
app.commands = { listCommands: () => commands };

async function editorOf(path = front.path) {
  const leaf = leaves.find(leaf => leaf.path == path) ?? workspace.getLeaf(true);
  if (!leaf.view.editor) await leaf.openFile(vault.getFileByPath(path));
  return (front = leaf).view;
}

// stamp does what Update Time on Edit does: it counts up a property after each change but its own.
const stamping = new Set();
async function stamp(file) {
  if (file.extension != 'md' || stamping.has(file.path)) return;
  stamping.add(file.path);
  await vault.read(file);
  await vault.process(file, text => /^touched: \d+$/m.test(text)
    ? text.replace(/^touched: (\d+)$/m, (_, count) => `touched: ${+count + 1}`)
    : text.startsWith('---\n') ? text.replace('\n', '\ntouched: 1\n') : '---\ntouched: 1\n---\n' + text);
  stamping.delete(file.path);
}

const ok = play => async params => (await play(params), 'ok');

Object.assign(host.handlers, {
  commands: () => commands.map(({ id }) => id).join('\n'),
  async command({ id }) {
    const command = commands.find(command => command.id == id);
    if (!command) throw new Error(`Command "${id}" not found.`);
    await command.run?.();
    return `Executed: ${id}`;
  },

  'standin:plugin': ok(() => ['modify', 'create'].forEach(event => vault.on(event, stamp))),
  'standin:type': ok(async ({ path, text }) => {
    const view = await editorOf(path);
    view.text += text;
    view.requestSave();
  }),
  'standin:select': ok(async ({ path, text }) => {
    const view = await editorOf(path), start = view.text.lastIndexOf(text);
    [view.from, view.to] = [start, start + text.length].map(offset => {
      const lines = view.text.slice(0, offset).split('\n');
      return { line: lines.length - 1, ch: lines.pop().length };
    });
  }),
  // A tab in the background has a placeholder for its view.
  'standin:defer': ok(({ path }) => leaves.push(Object.assign(new Leaf(), { path }))),
  'standin:autosave': ok(() => Promise.all(leaves.map(({ view }) => view.dirty && view.save()))),
  'standin:config': ok(({ name }) => vault.configDir = name),
  'standin:lag': ok(host.freezeList),
  'standin:screen': () => JSON.stringify({ path: front?.path, line: front?.eState?.line, tabs: leaves.length }),
});
