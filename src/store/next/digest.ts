export const DIGEST: readonly string[] = [
  `create table digests (
    conversation text primary key, platform text not null, route bigint not null, server text not null,
    details text not null)`,
  `create table digest_messages (
    digest text not null, message text not null, member text not null, conversation text not null,
    parent text not null, sent_at bigint not null, is_due integer not null, content text not null,
    primary key (digest, message))`,
  "create index digest_messages_by_message on digest_messages (message)",
  "create index digest_messages_by_member on digest_messages (member)",
  `create table digest_drafts (
    digest text not null, name text not null, is_piece integer not null, content text, primary key (digest, name))`,
  `create table digest_sources (
    digest text not null, piece text not null, message text not null, member text not null,
    conversation text not null, parent text not null, sent_at bigint not null, primary key (digest, piece, message))`,
  "create index digest_sources_by_message on digest_sources (message)",
];
