// The parts of Node.js that a desktop window offers and our snippets use.

class Buffer extends Uint8Array {
  static from(value, encoding = 'utf8') {
    return new Buffer(typeof value == 'string' ? host.encode(value, encoding) : value);
  }
  static alloc(size) { return new Buffer(size); }
  static concat(parts) {
    const joined = new Buffer(parts.reduce((size, part) => size + part.length, 0));
    parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
    return joined;
  }
  toString(encoding = 'utf8', start = 0, end = this.length) {
    return host.decode(this.subarray(start, end), encoding);
  }
}

class Stats {
  constructor(place, [mode, size, time]) {
    this.place = place;
    this.mode = mode;
    this.size = size;
    this.mtimeMs = this.ctimeMs = this.atimeMs = time;
    this.birthtimeMs = 0;
  }
  get ino() { return host.identity(this.place); }
  isFile() { return (this.mode & 0o170000) == 0o100000; }
  isDirectory() { return (this.mode & 0o170000) == 0o040000; }
}

const stat = follow => (place, options) => {
  const facts = host.stat(place, follow);
  if (facts) return new Stats(place, facts);
  if (options?.throwIfNoEntry !== false) throw new Error(`ENOENT: no such file or directory, stat '${place}'`);
};

const fs = {
  existsSync: host.exists,
  statSync: stat(true),
  lstatSync: stat(false),
  readdirSync: host.readdir,
  rmdirSync: host.remove,
  renameSync: host.rename,
  chmodSync: host.chmod,
  chownSync: () => {},
  utimesSync: (place, _, seconds) => host.touch(place, seconds),
  realpathSync: { native: host.realpath },
  promises: {
    readdir: async place => fs.readdirSync(place),
    lstat: async place => fs.lstatSync(place),
    open: async place => ({
      read: async (buffer, _offset, _length, position) => ({ bytesRead: host.readAt(place, buffer, position) }),
      async close() {},
    }),
  },
};

const modules = {
  fs,
  path: { join: host.join, posix: { dirname: host.dirname } },
  zlib: { gunzipSync: data => new Buffer(host.gunzip(data)) },
  crypto: {
    createHash() {
      const { write, digest } = host.sha256();
      return { digest, update(data) { return write(typeof data == 'string' ? Buffer.from(data) : data), this; } };
    },
  },
};

window.Buffer = Buffer;
window.require = name => {
  if (!modules[name]) throw new Error(`Cannot find module '${name}'`);
  return modules[name];
};
