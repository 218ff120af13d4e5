// The CLI's documented commands, with their traps.

const { vault, workspace, fileManager } = app;
const snapshots = new Map();

const unescaped = text => text.replaceAll('\\n', '\n').replaceAll('\\t', '\t');

function required(params, key) {
  if (!params[key]) throw new Error(`Missing required parameter: ${key}`);
  return params[key];
}

// With no path, or an empty one, a command falls on the file on screen.
function target({ path, file }) {
  const found = path ? vault.getFileByPath(path)
    : file ? vault.getFiles().find(({ basename }) => basename == file)
    : workspace.getActiveFile();
  if (found) return found;
  throw new Error(path || file ? `File "${path || file}" not found.` : 'No active file. Use file=<name> or path=<path> to specify a file.');
}

const handlers = host.handlers = {
  vault({ info }) {
    if (info == 'path') return host.root;
    if (info == 'name') return vault.getName();
    return `name\t${vault.getName()}\npath\t${host.root}\nfiles\t${vault.getFiles().length}`;
  },
  files: () => vault.getFiles().map(file => file.path).join('\n'),
  read: params => vault.read(target(params)),
  async open(params) {
    if (!params.path && !params.file) required(params, 'path');
    const file = target(params);
    await workspace.getLeaf(params.newtab).openFile(file);
    return `Opened: ${file.path}`;
  },
  async create({ path, name, content = '', overwrite }) {
    const [, stem, extension] = /^(.*?)(?:\.([^./]*))?$/.exec(path || name || 'Untitled');
    const named = number => `${stem}${number ? ' ' + number : ''}.${['canvas', 'base'].includes(extension) ? extension : 'md'}`;
    if (overwrite && vault.getFileByPath(named(0))) {
      await vault.modify(vault.getFileByPath(named(0)), unescaped(content));
      return `Overwrote: ${named(0)}`;
    }
    let number = 0;
    while (vault.getFileByPath(named(number))) number++;
    const folder = host.dirname(stem);
    if (!await vault.adapter.exists(folder)) await vault.adapter.mkdir(folder);
    return `Created: ${(await vault.create(named(number), unescaped(content))).path}`;
  },
  async append(params) {
    const file = target(params), content = unescaped(required(params, 'content'));
    await vault.process(file, text => text + (params.inline ? '' : '\n') + content);
    return `Appended to: ${file.path}`;
  },
  async move(params) {
    const file = target(params), to = required(params, 'to');
    const path = to.includes('.') ? to : `${to}/${file.name}`;
    await fileManager.renameFile(file, path);
    return `Moved: ${file.path} -> ${path}`;
  },
  async delete(params) {
    const file = target(params);
    await vault.delete(file);
    return `${params.permanent ? 'Deleted permanently' : 'Moved to trash'}: ${file.path}`;
  },
  'history:read'(params) {
    const { path } = target(params), version = +(params.version ?? 1);
    if (!snapshots.has(path)) return 'No history found for this file.';
    const text = snapshots.get(path)[version - 1];
    if (text === undefined) throw new Error(`Version ${version} not found.`);
    return `${path} (version ${version}, 2026-08-16 02:38)\n---\n${text}`;
  },
  async eval(params) {
    const code = required(params, 'code'), logged = [];
    const log = (...words) => void logged.push(words.join(' '));
    window.console = { log, info: log, warn: log, error: log };
    try {
      const value = await (0, eval)(code);
      if (value !== undefined) logged.push(`=> ${typeof value == 'object' ? JSON.stringify(value) : value}`);
    } catch (thrown) {
      logged.push(`Error: ${thrown?.message ?? thrown}`);
    }
    return logged.length ? logged.join('\n') : '(no output)';
  },

  async 'standin:snapshot'({ path }) {
    snapshots.set(path, [await vault.read({ path }), ...snapshots.get(path) ?? []]);
    return 'ok';
  },
  'standin:notice': ({ path }) => host.notice(path),
};

window.handleCommand = (name, params) => Object.hasOwn(handlers, name)
  ? (async () => handlers[name]({ ...params }))().catch(String)
  : undefined;
