/** Sets an entry, and drops those that were set longest ago once there are more than `most`. */
export function remember<Value>(memory: Map<string, Value>, key: string, value: Value, most = 5000): void {
  memory.delete(key);
  memory.set(key, value);
  for (const oldest of memory.keys()) {
    if (memory.size <= most) break;
    memory.delete(oldest);
  }
}
