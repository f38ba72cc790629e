// Links the functions that host.hpp declares to the callbacks that workers/engine/engine.ts gives the module.
/* global addToLibrary, Module */
addToLibrary({
  perdix_on_reply: (...args) => Module['onReply'](...args),
  perdix_on_io: (...args) => Module['onIo'](...args),
});
