export function memoryCheckpoints() {
  const saved = new Map();
  return { saved, load: async (name) => saved.get(name), save: async (name, bytes) => void saved.set(name, bytes) };
}
