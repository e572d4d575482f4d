export const SERVER: readonly string[] = [
  "create table server_policies (server text primary key, policy text not null, revision bigint not null)",
  "create table outside_erasures (position bigint primary key, details text not null)",
];
