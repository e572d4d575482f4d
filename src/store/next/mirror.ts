export const MIRROR: readonly string[] = [
  // A pair becomes a group of two, named after one of them.
  "alter table mirrors rename column partner to group_id",
  "update mirrors set group_id = conversation where conversation < group_id",
  "alter table mirrors add column offered_at bigint",
  "update mirrors set offered_at = changed_at where code is not null",
  // A message now has a row for each place that it goes to.
  "alter table crossings add column message text not null default ''",
  "update crossings set message = id",
  "create index crossings_by_message on crossings (message)",
  "alter table crossings add column turn text",
  "create index crossings_answers on crossings (turn) where turn is not null and content is not null",
];
