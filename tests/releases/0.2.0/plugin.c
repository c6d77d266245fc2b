// RSA on GMP's mpz_powm_sec, whose time does not depend on the exponent's bits. pkbench's `portable` uses the faster
// mpz_powm, so measuring the two shows what that protection costs. docs/plugins.md walks through this file.
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "pkbench_plugin.h"

typedef struct {
  int crt;
} state;

typedef struct {
  mpz_t n, e, d, p, q, dp, dq, q_inverse;
} key;

static pkbench_error open_case(const pkbench_field* settings, void** result, pkbench_info* info) {
  state* s = *result = malloc(sizeof *s);
  if (!s) return "out of memory";
  s->crt = strcmp(pkbench_text(settings, "crt"), "false") != 0;
  info->kernel = "mpz_powm_sec";
  info->work = "constant-time powers, without blinding";
  return NULL;
}

static void read_part(mpz_t number, const pkbench_field* parts, const char* name) {
  const pkbench_bytes bytes = pkbench_get(parts, name);
  mpz_init(number);
  mpz_import(number, bytes.size, 1, 1, 0, 0, bytes.data);
}

static pkbench_error load_key(void* s, const pkbench_field* parts, void** result) {
  key* k = *result = malloc(sizeof *k);
  if (!k) return "out of memory";
  read_part(k->n, parts, "n");
  read_part(k->e, parts, "e");
  read_part(k->d, parts, "d");
  read_part(k->p, parts, "p");
  read_part(k->q, parts, "q");
  read_part(k->dp, parts, "dp");
  read_part(k->dq, parts, "dq");
  read_part(k->q_inverse, parts, "q_inverse");
  return NULL;
}

static void free_key(void* loaded) {
  key* k = loaded;
  mpz_clears(k->n, k->e, k->d, k->p, k->q, k->dp, k->dq, k->q_inverse, NULL);
  free(k);
}

static void read_item(mpz_t number, const pkbench_batch* batch, size_t i) {
  mpz_import(number, batch->in[0].size, 1, 1, 0, 0, pkbench_in(batch, 0, i));
}

// GMP writes no leading zeros, and an item has a fixed size.
static void write_item(const mpz_t number, const pkbench_batch* batch, size_t i) {
  uint8_t* out = pkbench_out(batch, 0, i);
  memset(out, 0, batch->out[0].size);
  mpz_export(out + batch->out[0].size - mpz_sizeinbase(number, 256), NULL, 1, 1, 0, 0, number);
}

// Threads share the state and the key, so whatever changes is local.
static pkbench_error encrypt(void* s, void* loaded, const pkbench_batch* batch) {
  const key* k = loaded;
  mpz_t x;
  mpz_init(x);
  for (size_t i = 0; i < batch->count; ++i) {
    read_item(x, batch, i);
    mpz_powm(x, x, k->e, k->n);
    write_item(x, batch, i);
  }
  mpz_clear(x);
  return NULL;
}

static pkbench_error decrypt(void* s, void* loaded, const pkbench_batch* batch) {
  const key* k = loaded;
  mpz_t x, mod_q;
  mpz_inits(x, mod_q, NULL);
  for (size_t i = 0; i < batch->count; ++i) {
    read_item(x, batch, i);
    if (((const state*)s)->crt) {
      // Garner's formula joins the results modulo p and q.
      mpz_powm_sec(mod_q, x, k->dq, k->q);
      mpz_powm_sec(x, x, k->dp, k->p);
      mpz_sub(x, x, mod_q);
      mpz_mul(x, x, k->q_inverse);
      mpz_mod(x, x, k->p);
      mpz_mul(x, x, k->q);
      mpz_add(x, x, mod_q);
    } else {
      mpz_powm_sec(x, x, k->d, k->n);
    }
    write_item(x, batch, i);
  }
  mpz_clears(x, mod_q, NULL);
  return NULL;
}

const pkbench_plugin* pkbench_describe(void) {
  static const pkbench_offer rsa = {.algorithm = "rsa",
                                    .open = open_case,
                                    .close = free,
                                    .load_key = load_key,
                                    .free_key = free_key,
                                    .operations = {{"encrypt", encrypt}, {"decrypt", decrypt}}};
  static char library[40];
  static const pkbench_plugin plugin = {PKBENCH_PLUGIN_VERSION, library, "RSA with constant-time powers", &rsa, 1};
  snprintf(library, sizeof library, "GMP %s", gmp_version);
  return &plugin;
}
