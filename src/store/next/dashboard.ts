export const DASHBOARD: readonly string[] = [
  "alter table acts add column actor_name text",
  "alter table acts add column member_name text",
  "alter table turns add column reason text",
  "create index place_names_by_parent on place_names (name) where scope = 'parent'",
];
