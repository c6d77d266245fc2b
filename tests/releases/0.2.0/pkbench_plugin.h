// A pkbench plug-in: a library's implementation of algorithms in the catalogue, as a shared object.
//
// A plug-in defines pkbench_describe(). pkbench makes the inputs, divides them among threads and ranks, owns the clock
// and checks the output. docs/plugins.md lists each algorithm's settings, key and operations.
//
// A case goes: open, load_key for each key object, the operations, free_key, close. Only the operations are timed,
// unless the case is about keys. Several threads call load_key and the operations at once, with the same state and
// possibly the same key. Several states may be open at once. close is not called after an open that failed, nor
// free_key after a load_key that failed.
//
// A plug-in must ignore settings and key parts that it does not know, since later versions may add some. pkbench
// likewise ignores algorithms and operations that it does not know.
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

// What a call returns: NULL for success, or else the cause. The text must last until this thread's next call.
typedef const char* pkbench_error;
// The error for a valid input that the library cannot take. `pkbench verify` then skips it.
#define PKBENCH_UNSUPPORTED(reason) ("unsupported: " reason)

// Bytes to read. Numbers are big-endian unless the algorithm's standard says otherwise.
typedef struct {
  const uint8_t* data;
  size_t size;
} pkbench_bytes;

// Bytes to write.
typedef struct {
  uint8_t* data;
  size_t size;
} pkbench_space;

// A setting, or a part of a key. A list of them ends with an entry of zeros, and lasts only for the call that gets it.
typedef struct {
  const char* name;
  pkbench_bytes value;
} pkbench_field;

// The value of the named field, or {NULL, 0} if there is none.
static inline pkbench_bytes pkbench_get(const pkbench_field* fields, const char* name) {
  while (fields->name && strcmp(fields->name, name) != 0) ++fields;
  return fields->value;
}

// A setting as a spec spells it, such as "P-256", "2048" or "true". Empty if there is no such field.
// Not for a key's parts, which no zero byte follows.
static inline const char* pkbench_text(const pkbench_field* fields, const char* name) {
  const pkbench_bytes value = pkbench_get(fields, name);
  return value.data ? (const char*)value.data : "";
}

// Arrays of `count` items each, back to back. An array's `size` is that of one item, and 0 if it is unused.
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
  size_t batch;        // How many items the library works on at once, if several. Latency is that of so many.
  int x_only;          // For ec-multiply: not 0 if products lack their y.
} pkbench_info;

// A plug-in's implementation of one algorithm. Only `algorithm` and `operations` are required.
typedef struct {
  const char* algorithm;
  const char* sizes;        // Its curves, key sizes or parameter sets, separated by spaces. NULL is all.
  const char* unavailable;  // Why it cannot run here, such as a library that is too old.
  pkbench_error (*open)(const pkbench_field* settings, void** state, pkbench_info* info);
  void (*close)(void* state);
  pkbench_error (*load_key)(void* state, const pkbench_field* parts, void** key);
  void (*free_key)(void* key);
  pkbench_operation operations[8];  // In any order. Unused entries are zeros.
} pkbench_offer;

typedef struct {
  int version;          // PKBENCH_PLUGIN_VERSION. It is the first member in every version.
  const char* library;  // The library's name and version, as the loaded library itself gives them.
  const char* help;     // One line for the form.
  const pkbench_offer* offers;
  size_t offer_count;
} pkbench_plugin;

// Describes the plug-in. The result, and all that it points to, must last as long as the process.
__attribute__((visibility("default"))) const pkbench_plugin* pkbench_describe(void);

#ifdef __cplusplus
}
#endif

#endif
