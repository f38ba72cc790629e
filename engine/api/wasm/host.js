// Links the functions that host.hpp declares to the callbacks that workers/engine/engine.ts gives the module.
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- It is Emscripten that reads ABORT.
/* global addToLibrary, Module, PThread, ABORT:writable */
addToLibrary({
  perdix_on_reply: (...args) => Module['onReply'](...args),
  perdix_on_io: (...args) => Module['onIo'](...args),

  // A thread that is ended where it stands may hold a lock for good. So the host must not go on to serve the messages
  // that are still in its queue, which takes locks: it would wait for ever. Emscripten serves none once ABORT is set.
  $endThreads__deps: ['$PThread'],
  $endThreads: () => {
    ABORT = true;
    PThread.terminateAllThreads();
  },
});
