// A small part of Obsidian's API, over a folder. Like the real one it follows
// symlinks anywhere, hides dot names from its index, respells some names, and
// is slow to notice what others write.

const fs = require('fs');
const opened = Date.now(), noticeAfterMs = 300, noticed = new Set();

// While the list is frozen, only what goes through the vault object changes it.
let frozen = null;
host.freezeList = () => frozen = new Set(vault.getFiles().map(({ path }) => path));

const listeners = { modify: [], create: [] };

function fileAt(path) {
  const name = path.split('/').pop();
  return { path, name, basename: name.replace(/\.[^.]*$/, ''), extension: name.split('.').pop() };
}

const normalizePath = path => path.replace(/[\\/]+/g, '/').replace(/^\/|\/$/g, '').replace(/[\u00a0\u202f]/g, ' ').normalize();
const isHidden = path => ('/' + path).includes('/.');
const statOf = path => fs.existsSync(adapter.getFullPath(path)) ? fs.statSync(adapter.getFullPath(path)) : null;

const adapter = {
  getBasePath: () => host.root,
  // The index remembers how the disk spells each name.
  getFullPath(path) {
    const direct = host.join(host.root, path);
    if (isHidden(path) || fs.existsSync(direct)) return direct;
    return path.split('/').reduce((folder, part) => {
      const names = fs.existsSync(folder) && fs.statSync(folder).isDirectory() ? fs.readdirSync(folder) : [];
      return host.join(folder, names.find(name => normalizePath(name) == part) ?? part);
    }, host.root);
  },
  async exists(path) { return !!statOf(path); },
  async stat(path) {
    const stat = statOf(path);
    return stat && { type: stat.isFile() ? 'file' : 'folder', size: stat.size, mtime: stat.mtimeMs, ctime: stat.mtimeMs };
  },
  async readBinary(path) { return host.read(this.getFullPath(path)); },
  async read(path) { return Buffer.from(await this.readBinary(path)).toString(); },
  async writeBinary(path, data) {
    const event = statOf(path) ? 'modify' : 'create';
    host.write(this.getFullPath(path), new Uint8Array(data));
    noticed.add(path);
    if (!isHidden(path)) listeners[event].forEach(listener => listener(fileAt(path)));
  },
  async write(path, text) { await this.writeBinary(path, Buffer.from(text)); },
  async process(path, change) {
    const text = change(Buffer.from(host.read(this.getFullPath(path))).toString());
    await this.write(path, text);
    return text;
  },
  async mkdir(path) { host.mkdir(this.getFullPath(path)); },
  async remove(path) { host.remove(this.getFullPath(path)); },
  async copy(path, to) {
    if (await this.exists(to)) throw new Error('Destination file already exists!');
    host.copy(this.getFullPath(path), this.getFullPath(to));
  },
  async rename(path, to) {
    if (await this.exists(to) && path.toLowerCase() != to.toLowerCase()) throw new Error('Destination file already exists!');
    host.rename(this.getFullPath(path), this.getFullPath(to));
    noticed.add(to);
  },
};

const vault = {
  adapter,
  configDir: '.obsidian',
  getName: () => host.root.split(/[\\/]/).pop(),
  on: (event, listener) => void listeners[event].push(listener),
  getFileByPath(path) {
    if (frozen) return frozen.has(path) ? fileAt(path) : null;
    const stat = !isHidden(path) && path == normalizePath(path) && statOf(path);
    if (!stat || !stat.isFile()) return null;
    if (stat.mtimeMs < Math.max(opened + 1, Date.now() - noticeAfterMs)) noticed.add(path);
    return noticed.has(path) ? fileAt(path) : null;
  },
  getFolderByPath: path => !isHidden(path) && statOf(path)?.isDirectory() ? { path } : null,
  getFiles(folder = '') {
    return fs.readdirSync(adapter.getFullPath(folder)).flatMap(name => {
      const path = normalizePath(folder + '/' + name);
      if (isHidden(path)) return [];
      return statOf(path)?.isDirectory() ? this.getFiles(path) : this.getFileByPath(path) ?? [];
    });
  },
  getMarkdownFiles() { return this.getFiles().filter(file => file.extension == 'md'); },
  async read(file) { return (await adapter.read(file.path)).replace(/^\ufeff/, ''); },
  readBinary: file => adapter.readBinary(file.path),
  create(path, text) { return this.createBinary(path, Buffer.from(text)); },
  async createBinary(path, data) {
    if (/[\\:]/.test(path)) throw new Error('File name cannot contain any of the following characters: \\ / :');
    path = normalizePath(path);
    if (frozen?.has(path) || await adapter.exists(path)) throw new Error('File already exists.');
    frozen?.add(path);
    await adapter.writeBinary(path, data);
    return this.getFileByPath(path);
  },
  modify: (file, text) => adapter.write(file.path, text),
  modifyBinary: (file, data) => adapter.writeBinary(file.path, data),
  // Whether the real one shows its callback a byte order mark is not documented.
  process: (file, change) => adapter.process(file.path, text => change(text.replace(/^\ufeff/, ''))),
  async rename(file, to) {
    if (frozen?.has(to)) throw new Error('Destination file already exists!');
    await adapter.rename(file.path, normalizePath(to));
    frozen?.add(to).delete(file.path);
  },
  async delete(file) {
    await adapter.remove(file.path);
    frozen?.delete(file.path);
  },
};

// getFileCache knows only plain links, tags and tasks, outside code.
function getFileCache(file) {
  const cache = { links: [], embeds: [], frontmatterLinks: [], tags: [], listItems: [] };
  const lines = Buffer.from(host.read(adapter.getFullPath(file.path))).toString().split('\n');
  const body = lines[0] == '---' ? lines.indexOf('---', 1) : -1;
  let fenced = false;
  lines.forEach((text, line) => {
    if (/^(```|~~~)/.test(text)) fenced = !fenced;
    if (fenced) return;
    text = text.replace(/`[^`]*`/g, '');
    for (const [, embed, wiki, markdown] of text.matchAll(/(!?)(?:\[\[([^\]|]+)[^\]]*\]\]|\[[^\]]*\]\(([^):]+)\))/g)) {
      cache[line < body ? 'frontmatterLinks' : embed ? 'embeds' : 'links'].push({ link: wiki ?? decodeURI(markdown) });
    }
    if (line < body) return;
    for (const [, tag] of text.matchAll(/(?:^|\s)(#[^\s#.,;:!?]*[^\s#.,;:!?\d][^\s#.,;:!?]*)/g)) cache.tags.push({ tag });
    const item = /^[\s>]*(?:[-*+]|\d+[.)]) (?:\[(.)\] )?/.exec(text);
    if (item) cache.listItems.push({ task: item[1], position: { start: { line } } });
  });
  return cache;
}

host.notice = path => noticed.add(path);
window.app = {
  vault,
  metadataCache: { getFileCache },
  workspace: {}, // see living.js
  fileManager: {
    // The file moves, and then a dialog asks whether to update the links to it.
    async renameFile(file, to) {
      await vault.rename(file, to);
      const linked = vault.getMarkdownFiles().some(note => getFileCache(note).links.some(({ link }) => link == file.basename));
      if (linked) await new Promise(() => {});
    },
  },
};
