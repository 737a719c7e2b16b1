-- hunkwise.db as release 0.1.0 left it after one webhook, with f's for the head commit. Never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE hunkwise_claims (
	name TEXT NOT NULL,
	holder TEXT NOT NULL,
	until DOUBLE NOT NULL,
	PRIMARY KEY (name)
);
CREATE TABLE hunkwise_dismissals (
	repository_id BIGINT NOT NULL,
	number INTEGER NOT NULL,
	item TEXT NOT NULL,
	installation BIGINT NOT NULL,
	at DOUBLE NOT NULL,
	rule TEXT NOT NULL,
	login TEXT NOT NULL,
	reason TEXT NOT NULL,
	PRIMARY KEY (repository_id, number, item)
);
CREATE TABLE hunkwise_marks (
	name TEXT NOT NULL,
	at DOUBLE NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO "hunkwise_marks" VALUES('deliveries',0.0);
CREATE TABLE hunkwise_missed (
	guid TEXT NOT NULL,
	item BIGINT NOT NULL,
	at DOUBLE NOT NULL,
	asked INTEGER NOT NULL,
	due DOUBLE NOT NULL,
	PRIMARY KEY (guid)
);
CREATE TABLE hunkwise_removals (
	installation BIGINT NOT NULL,
	repository_id BIGINT NOT NULL,
	at DOUBLE NOT NULL,
	PRIMARY KEY (installation, repository_id)
);
CREATE TABLE hunkwise_rescans (
	repository_id BIGINT NOT NULL,
	number INTEGER NOT NULL,
	item TEXT NOT NULL,
	installation BIGINT NOT NULL,
	at DOUBLE NOT NULL,
	full_at DOUBLE NOT NULL,
	wait DOUBLE NOT NULL,
	PRIMARY KEY (repository_id, number, item)
);
CREATE TABLE hunkwise_scans (
	id TEXT NOT NULL,
	installation BIGINT NOT NULL,
	repository_id BIGINT NOT NULL,
	repository TEXT NOT NULL,
	head TEXT NOT NULL,
	scoring_version TEXT NOT NULL,
	number INTEGER NOT NULL,
	prompts INTEGER NOT NULL,
	payload_format INTEGER NOT NULL,
	at DOUBLE NOT NULL,
	legacy_signal DOUBLE NOT NULL,
	ownership DOUBLE NOT NULL,
	supply_chain DOUBLE NOT NULL,
	over_engineering DOUBLE NOT NULL,
	review_effort DOUBLE NOT NULL,
	payload BLOB NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE hunkwise_suggestions (
	repository_id BIGINT NOT NULL,
	number INTEGER NOT NULL,
	item TEXT NOT NULL,
	installation BIGINT NOT NULL,
	at DOUBLE NOT NULL,
	PRIMARY KEY (repository_id, number, item)
);
CREATE TABLE hunkwise_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT hunkwise_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "hunkwise_version" VALUES('0002');
CREATE TABLE hunkwise_workers (
	id TEXT NOT NULL,
	at DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX hunkwise_scans_by_pull ON hunkwise_scans (repository_id, number, at);
CREATE INDEX hunkwise_scans_by_installation ON hunkwise_scans (installation);
CREATE INDEX hunkwise_scans_by_time ON hunkwise_scans (at);
COMMIT;
