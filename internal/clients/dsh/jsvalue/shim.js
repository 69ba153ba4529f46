// The part of Node and DSH that config expressions use. Reaching for any other part ends
// the evaluation as "unknown", never with a wrong value.
(function (host, source) {
  const lack = (what) => {
    host.Lack(what);
    throw new Error();
  };
  const guess = (what, value) => {
    host.Guess(what);
    return value;
  };
  const partial = (name, members) =>
    new Proxy(members, {
      get: (target, key) =>
        key in target || typeof key === 'symbol' || key === 'toJSON' ? target[key] : lack(`${name}.${key}`),
      set: (_, key) => lack(`${name}.${String(key)}`),
    });
  // Node throws here too, most often over an unset variable.
  const text = (value) => {
    if (typeof value !== 'string') throw new TypeError();
    return value;
  };

  const windows = host.GOOS === 'windows';
  const platform = windows ? 'win32' : host.GOOS;
  const cwd = () => host.Cwd || guess('process.cwd()', host.Home);

  const path = partial('path', {
    sep: host.Separator(),
    delimiter: windows ? ';' : ':',
    join: (...parts) => host.Join(...parts.map(text)),
    normalize: (part) => host.Join(text(part)),
    resolve: (...parts) =>
      parts.map(text).reduce((base, part) => host.Resolve(base, part), parts.some(host.IsAbsolute) ? '' : cwd()),
    isAbsolute: (part) => host.IsAbsolute(text(part)),
    dirname: (part) => host.Dirname(text(part)),
    basename: (part, suffix) => {
      const name = host.Basename(text(part));
      return suffix && name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
    },
  });

  function URL(reference, base = '') {
    const members = { ...host.ParseURL(String(reference), String(base)) };
    return partial('URL', { ...members, toString: () => members.href, toJSON: () => members.href });
  }

  const modules = {
    __proto__: null,
    path,
    os: partial('os', { homedir: () => host.Home, platform: () => platform, arch: () => host.Arch() }),
    url: partial('url', {
      URL,
      fileURLToPath: (address) => host.FilePath(String(address)),
      pathToFileURL: (part) => new URL(host.FileURL(path.resolve(part))),
    }),
  };

  const getenv = (name) => (typeof name === 'string' ? host.Getenv(name)[0] : undefined);
  const env = new Proxy({}, {
    get: (target, name) => (name in target ? target[name] : getenv(name)),
    has: (_, name) => getenv(name) !== undefined,
    ownKeys: () => [...new Set(Array.from(host.Environ, (pair) => pair.split('=')[0]).filter(Boolean))],
    getOwnPropertyDescriptor: (_, name) => {
      const value = getenv(name);
      return value === undefined ? undefined : { value, enumerable: true, configurable: true };
    },
  });

  globalThis.URL = URL;
  globalThis.process = partial('process', {
    env,
    platform,
    arch: host.Arch(),
    cwd,
    get execPath() {
      return host.Node ? guess('process.execPath', host.Node) : lack('process.execPath');
    },
    getBuiltinModule: (name) => {
      const bare = text(name).replace(/^node:/, '');
      return modules[bare] ?? lack(`node:${bare}`);
    },
  });

  const services = {
    baseUrl: host.FileURL(host.Folder).replace(/\/?$/, '/'),
    dshHomePath: (...parts) => path.join(host.DSHHome, ...parts),
    get profileContext() {
      if (!host.Profile) lack('profileContext');
      return partial('profileContext', { name: host.Basename(host.Profile), dir: host.Profile, home: host.DSHHome });
    },
  };
  const ctx = partial('ctx', { __proto__: services, get: (name) => ctx[name] });

  // Any other bare name may be a plugin's service, except those that DSH is known to lack.
  // A name that does not look like one may be a pasted token, and is not repeated.
  const absent = ['require', 'module', 'exports', '__dirname', '__filename'];
  const names = new Proxy({ __proto__: services, ctx }, {
    has: (_, name) => !(name in globalThis) && !absent.includes(name),
    get: (target, name) =>
      name in target || typeof name === 'symbol' ? target[name] : lack(/^[A-Za-z]{1,20}$/.test(name) ? name : 'ctx'),
  });

  try {
    const value = new Function('names', `with (names) return eval(${JSON.stringify(source)})`)(names);
    const keepUndefined = (_, member) => (member === undefined || typeof member === 'function' ? null : member);
    host.Return(JSON.stringify(value, keepUndefined) ?? 'null', Boolean(value));
  } catch (error) {
    const types = [SyntaxError, ReferenceError, TypeError, RangeError];
    host.Throw((types.find((type) => error instanceof type) ?? Error).name);
  }
});
