// Ed25519 from the plug-in at WRAPPED, but for the fault that FAULT names.
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

#include "pkbench_plugin.h"

static pkbench_offer offer;
static pkbench_operation sign, verify;

static int has(const char* fault) { return strcmp(FAULT, fault) == 0; }

static pkbench_error faulty_sign(void* state, void* key, const pkbench_batch* batch) {
  if (has("crashes")) raise(SIGSEGV);
  while (has("hangs")) pause();
  if (has("refuses")) return "the token is unplugged";
  const pkbench_error error = sign.run(state, key, batch);
  if (has("lies") && batch->count > 0) pkbench_out(batch, 0, batch->count / 2)[5] ^= 1;
  return error;
}

static pkbench_error faulty_verify(void* state, void* key, const pkbench_batch* batch) {
  const pkbench_error error = verify.run(state, key, batch);
  if (has("agrees")) memset(batch->out[0].data, 1, batch->count);
  return error;
}

const pkbench_plugin* pkbench_describe(void) {
  if (has("crashes-at-load")) raise(SIGSEGV);
  while (has("hangs-at-load")) pause();
  const pkbench_plugin* (*describe)(void) = dlsym(dlopen(WRAPPED, RTLD_NOW), "pkbench_describe");
  const pkbench_offer* found = describe()->offers;
  while (strcmp(found->algorithm, "ed25519") != 0) ++found;
  offer = *found;
  for (pkbench_operation* operation = offer.operations; operation->name; ++operation) {
    if (strcmp(operation->name, "sign") == 0) sign = *operation, operation->run = faulty_sign;
    if (strcmp(operation->name, "verify") == 0) verify = *operation, operation->run = faulty_verify;
  }
  if (has("misspelt")) offer.operations[0].name = "sing";
  if (has("unknown-algorithm")) offer.algorithm = "ed448";
  static pkbench_plugin plugin = {PKBENCH_PLUGIN_VERSION, "faulty 1", "", &offer, 1};
  if (has("wrong-version")) plugin.version = 999;
  return &plugin;
}
