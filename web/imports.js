// What classroom/browser/host.cpp calls. Emscripten links it into the simulator's loader.
/* global addToLibrary, Module, UTF8ToString */
addToLibrary({
  tell_worker: (channel, text, size) => Module["hear"](UTF8ToString(channel), UTF8ToString(text, size)),
  tell_worker__deps: ["$UTF8ToString"],
});
