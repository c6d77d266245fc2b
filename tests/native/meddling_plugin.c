// The bundled OpenSSL plug-in with the fault that the variable FAULT names. It counts the keys that it loads.
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "pkbench_plugin.h"

enum { kMostOffers = 16 };

static const pkbench_plugin* real;
static const pkbench_offer* opened;
static atomic_int keys_loaded;

static int is_fault(const char* name) { return getenv("FAULT") && strcmp(getenv("FAULT"), name) == 0; }

static pkbench_error run_real(const char* name, void* state, void* key, const pkbench_batch* batch) {
  const pkbench_operation* operation = opened->operations;
  while (strcmp(operation->name, name) != 0) ++operation;
  return operation->run(state, key, batch);
}

static void copy_first_item(const pkbench_batch* batch) {
  for (int array = 0; array < 2 && batch->count > 1; ++array) {
    if (batch->out[array].size) memcpy(pkbench_out(batch, array, 1), batch->out[array].data, batch->out[array].size);
  }
}

static pkbench_error run(const char* name, void* state, void* key, const pkbench_batch* batch) {
  char fault[64];
  const pkbench_error error = run_real(name, state, key, batch);
  snprintf(fault, sizeof fault, "%s:one-wrong", name);
  if (is_fault(fault) && batch->count > 17) pkbench_out(batch, batch->out[1].size > 0, 17)[0] ^= 1;
  snprintf(fault, sizeof fault, "%s:wrong-alone", name);
  if (is_fault(fault) && batch->count == 1) batch->out[0].data[0] ^= 1;
  snprintf(fault, sizeof fault, "%s:repeats", name);
  if (is_fault(fault)) copy_first_item(batch);
  return is_fault("no-validation") ? NULL : error;
}

static pkbench_error sign(void* state, void* key, const pkbench_batch* batch) {
  if (!is_fault("one-nonce")) return run("sign", state, key, batch);
  static uint8_t nonces[64 * 32];
  memset(nonces, 7, sizeof nonces);
  pkbench_batch with_nonces = *batch;
  with_nonces.in[1] = (pkbench_bytes){nonces, 32};
  return run_real("sign_with_nonce", state, key, &with_nonces);
}

static pkbench_error verify(void* state, void* key, const pkbench_batch* batch) {
  const pkbench_error error = run("verify", state, key, batch);
  if (is_fault("always-yes")) memset(batch->out[0].data, 1, batch->count);
  if (is_fault("one-verdict")) memset(batch->out[0].data, batch->out[0].data[0], batch->count);
  if (is_fault("skips-one") && batch->count > 17) batch->out[0].data[17] = 1;
  for (size_t i = 16; is_fault("wraps") && i < batch->count; ++i) batch->out[0].data[i] = batch->out[0].data[i % 16];
  return error;
}

// Without the second encryption, a ciphertext with its lowest bit changed would open as the original does.
static pkbench_error decapsulate(void* state, void* key, const pkbench_batch* batch) {
  static uint8_t first_secret[32];
  static int calls;
  const pkbench_error error = run("decapsulate", state, key, batch);
  if (is_fault("no-rejection") && batch->count > 17) {
    if (calls++ == 0) memcpy(first_secret, pkbench_out(batch, 0, 17), 32);
    memcpy(pkbench_out(batch, 0, 17), first_secret, 32);
  }
  return error;
}

#define MEDDLED(name)                                                             \
  static pkbench_error name(void* state, void* key, const pkbench_batch* batch) { \
    return run(#name, state, key, batch);                                         \
  }
MEDDLED(keypair)
MEDDLED(derive)
MEDDLED(encapsulate)

static pkbench_error open_case(const pkbench_field* settings, void** state, pkbench_info* info) {
  for (opened = real->offers; strcmp(opened->algorithm, getenv("ALGORITHM")) != 0;) ++opened;
  puts("{ this line is no event");
  return opened->open(settings, state, info);
}

static pkbench_error load_key(void* state, const pkbench_field* parts, void** key) {
  ++keys_loaded;
  return opened->load_key(state, parts, key);
}

static void close_case(void* state) {
  fprintf(stderr, "%d keys\n", keys_loaded);
  opened->close(state);
}

const pkbench_plugin* pkbench_describe(void) {
  static pkbench_offer offers[kMostOffers];
  static pkbench_plugin plugin = {PKBENCH_PLUGIN_VERSION, "meddling 1", "", offers, 0};
  const pkbench_plugin* (*describe)(void) = dlsym(dlopen(REAL_PLUGIN, RTLD_NOW), "pkbench_describe");
  real = describe();
  for (plugin.offer_count = 0; plugin.offer_count < real->offer_count; ++plugin.offer_count) {
    const pkbench_offer* own = &real->offers[plugin.offer_count];
    offers[plugin.offer_count] = (pkbench_offer){own->algorithm,
                                                 own->sizes,
                                                 own->unavailable,
                                                 open_case,
                                                 close_case,
                                                 load_key,
                                                 own->free_key,
                                                 {{"sign", sign},
                                                  {"verify", verify},
                                                  {"keypair", keypair},
                                                  {"derive", derive},
                                                  {"encapsulate", encapsulate},
                                                  {"decapsulate", decapsulate}}};
  }
  return &plugin;
}
