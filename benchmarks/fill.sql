-- Adds the synthetic experiments numbered :first to :last, each of :cases cases with two phases and :rounds rounds.
-- Every fourth experiment has the same cases, so that histories are long.
INSERT INTO builds VALUES ('synthetic', 'none', '', '{}') ON CONFLICT DO NOTHING;
INSERT INTO machines (id, name, cpu_model, usable_cores, system, cpu_extensions)
VALUES ('synthetic', 'synthetic', 'none', 8, 'none', '{}') ON CONFLICT DO NOTHING;

INSERT INTO experiments (
  id, name, notes, tags, algorithms, option_names, left_out, case_count, rounds, paired, machine_id, build_id, status,
  rounds_done, runs_done, attempt, lost_attempts, cancel_requested, created_at)
SELECT md5(n::text)::uuid, 'Synthetic ' || (ARRAY['scaling', 'nightly', 'lecture'])[1 + mod(n, 3)] || ' ' || md5(n::text),
  'Made by the database benchmark', ARRAY['tag' || mod(n, 20)], '{rsa}', '{encoding}', '[]', :cases, :rounds, true,
  'synthetic', 'synthetic', 'finished', :rounds, :rounds * :cases, 1, 0, false,
  '2020-01-01'::timestamptz + n * interval '1 hour'
FROM generate_series(:first, :last) AS n;

INSERT INTO cases (
  experiment_id, number, key, work_key, created_at, algorithm, implementation, key_bits, message_length, processes,
  threads, options, phases, baseline_number, added, warnings)
SELECT md5(n::text)::uuid, c + 1, md5(mod(n, 4) || ' ' || c), (c / 25)::text,
  '2020-01-01'::timestamptz + n * interval '1 hour', 'rsa', 'tuned', 1024 * (1 + mod(n, 4)), 1024 * (1 + c / 25),
  1 + mod(c / 5, 5), 1 + mod(c, 5), '{"encoding": "char"}', '{encrypt,decrypt}', 1 + c / 25 * 25, false, '{}'
FROM generate_series(:first, :last) AS n, generate_series(0, :cases - 1) AS c;

INSERT INTO samples (
  case_id, round, phase, position, measured_at, wall_ns, metrics, repetitions, digest, verified)
SELECT cases.id, round, phase, number, created_at, wall,
  jsonb_build_object(
    'cpu_ns', 0.9 * wall * least(8, processes * threads), 'slowest_thread_ns', 0.95 * wall, 'rank_imbalance', 1.01,
    'startup_ns', 1e7, 'other_load', 0.01, 'operations', message_length, 'peak_memory_bytes', 12345678,
    'security_bits', 112, 'public_key_bytes', 256, 'output_bytes', 256, 'latency_p50_ns', wall / 999,
    'latency_p99_ns', wall / 777, 'latency_batch', 1),
  1, md5(work_key) || md5(phase), true
FROM generate_series(:first, :last) AS n
JOIN cases ON experiment_id = md5(n::text)::uuid, generate_series(1, :rounds) AS round, unnest(phases) AS phase,
LATERAL (SELECT 1e4 * message_length * (0.1 + 0.9 / least(8, processes * threads)) * (1 + 0.05 * random() + 0 * round)) AS t(wall);

VACUUM ANALYZE;
