CREATE TYPE stage AS ENUM ('draft', 'sent');

CREATE TABLE invoices (
  id uuid PRIMARY KEY,
  total numeric NOT NULL,
  memo text,
  stage stage,
  due date,
  sent_at timestamptz,
  grace interval
);
