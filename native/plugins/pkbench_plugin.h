// A pkbench plug-in: a library's implementation of algorithms in the catalogue, as a shared object.
//
// It defines pkbench_describe(). pkbench makes the inputs, divides them among threads and ranks, owns the clock and
// checks the output. docs/plugins.md lists each algorithm's settings, key and operations.
//
// A case goes: open, load_key for each key object, the operations, free_key, close. Only the operations are timed,
// unless the case is about keys. Several threads call load_key and the operations at once, with the same state and
// possibly the same key.
#ifndef PKBENCH_PLUGIN_H
#define PKBENCH_PLUGIN_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// Changes only if the layout of these types does. New algorithms, settings and operations are just new names.
#define PKBENCH_PLUGIN_VERSION 1

// NULL for success, or else the cause. The text must last until this thread's next call.
typedef const char* pkbench_error;
// For a valid input that the library cannot take. `pkbench verify` then skips it.
#define PKBENCH_UNSUPPORTED(reason) ("unsupported: " reason)

// Numbers are big-endian unless the algorithm's standard says otherwise.
typedef struct {
  const uint8_t* data;
  size_t size;
} pkbench_bytes;

typedef struct {
  uint8_t* data;
  size_t size;
} pkbench_space;

// A list of these ends with a NULL name, and lasts only for the call that it is given to.
typedef struct {
  const char* name;
  pkbench_bytes value;
} pkbench_field;

// {NULL, 0} if there is no such field.
static inline pkbench_bytes pkbench_get(const pkbench_field* fields, const char* name) {
  while (fields->name && strcmp(fields->name, name) != 0) ++fields;
  return fields->value;
}

// A setting as a spec spells it, such as "P-256", "2048" or "true". Empty if there is no such field.
static inline const char* pkbench_text(const pkbench_field* fields, const char* name) {
  const pkbench_bytes value = pkbench_get(fields, name);
  return value.data ? (const char*)value.data : "";
}

// Arrays of `count` items each, back to back. An array's `size` is that of one item.
typedef struct {
  size_t count;
  pkbench_bytes in[3];
  pkbench_space out[3];
} pkbench_batch;

static inline const uint8_t* pkbench_in(const pkbench_batch* batch, int array, size_t item) {
  return batch->in[array].data + item * batch->in[array].size;
}

static inline uint8_t* pkbench_out(const pkbench_batch* batch, int array, size_t item) {
  return batch->out[array].data + item * batch->out[array].size;
}

typedef struct {
  const char* name;
  // `key` is NULL for an operation that takes none.
  pkbench_error (*run)(void* state, void* key, const pkbench_batch* batch);
} pkbench_operation;

// What open() may say about a case. It starts as zeros, and its texts must last until close().
typedef struct {
  const char* kernel;  // The calls or code that run.
  const char* work;    // How its work differs from other libraries': blinding, variable time, no validation.
  size_t batch;        // The items that it works on at once, if more than one. Latency is that of so many.
  int x_only;          // For ec-multiply: it leaves out y.
} pkbench_info;

// One algorithm. Only `algorithm` and `operations` are required.
typedef struct {
  const char* algorithm;
  const char* sizes;        // Its curves, key sizes or parameter sets, separated by spaces. NULL is all.
  const char* unavailable;  // Why it cannot run here, such as a library that is too old.
  pkbench_error (*open)(const pkbench_field* settings, void** state, pkbench_info* info);
  void (*close)(void* state);
  pkbench_error (*load_key)(void* state, const pkbench_field* parts, void** key);
  void (*free_key)(void* key);
  pkbench_operation operations[8];
} pkbench_offer;

typedef struct {
  int version;          // PKBENCH_PLUGIN_VERSION.
  const char* library;  // Its name and version, as the loaded library itself gives them.
  const char* help;     // One line for the form.
  const pkbench_offer* offers;
  size_t offer_count;
} pkbench_plugin;

// The result must last as long as the process.
__attribute__((visibility("default"))) const pkbench_plugin* pkbench_describe(void);

#ifdef __cplusplus
}
#endif

#endif
