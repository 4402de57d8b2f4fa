// What `npm start` says last.
console.log(`
Those types were profiles. To replay a real model's recorded play, with no key and no network:
  node dist/cli/main.js run snapshots/smollm2.deme`);
