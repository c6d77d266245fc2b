// ec-multiply from the plug-in at WRAPPED, but with a wrong y in item ITEM of each whole message.
#include <dlfcn.h>

#include "pkbench_plugin.h"

static pkbench_offer offer;
static pkbench_operation multiply;

static pkbench_error faulty_multiply(void* state, void* key, const pkbench_batch* batch) {
  const pkbench_error error = multiply.run(state, key, batch);
  if (batch->count > ITEM) pkbench_out(batch, 0, ITEM)[batch->out[0].size - 1] ^= 1;
  return error;
}

const pkbench_plugin* pkbench_describe(void) {
  const pkbench_plugin* (*describe)(void) = dlsym(dlopen(WRAPPED, RTLD_NOW), "pkbench_describe");
  const pkbench_offer* found = describe()->offers;
  while (strcmp(found->algorithm, "ec-multiply") != 0) ++found;
  offer = *found;
  multiply = offer.operations[0];
  offer.operations[0].run = faulty_multiply;
  static pkbench_plugin plugin = {PKBENCH_PLUGIN_VERSION, "faulty 1", "", &offer, 1};
  return &plugin;
}
