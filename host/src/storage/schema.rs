//! The file's format. Its version is the number of migrations that it has had.

use rusqlite::{Connection, TransactionBehavior};

use super::StoreError;

/// A released one never changes.
pub const MIGRATIONS: &[&str] = &[include_str!("migrations/1.sql")];

fn version(connection: &Connection) -> Result<usize, StoreError> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
}

/// Asked at each use, since a later Paddock may be running beside this one.
pub fn check_version(connection: &Connection, migrations: &[&str]) -> Result<usize, StoreError> {
    match version(connection)? {
        later if later > migrations.len() => Err(StoreError::Later(later)),
        known => Ok(known),
    }
}

/// Makes all of the migrations that it lacks, or none.
pub fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<(), StoreError> {
    if check_version(connection, migrations)? == migrations.len() {
        return Ok(());
    }
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in &migrations[check_version(&change, migrations)?..] {
        change.execute_batch(migration)?;
    }
    change.pragma_update(None, "user_version", migrations.len() as u32)?;
    Ok(change.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADDS_A_COLUMN: &str = "ALTER TABLE entries ADD COLUMN note TEXT DEFAULT 'none'";

    fn current() -> Connection {
        let mut connection = Connection::open_in_memory().unwrap();
        migrate(&mut connection, MIGRATIONS).unwrap();
        connection.execute("INSERT INTO entries VALUES (x'61', x'62')", []).unwrap();
        connection
    }

    fn note(connection: &Connection) -> rusqlite::Result<String> {
        connection.query_row("SELECT note FROM entries WHERE value = x'62'", [], |row| row.get(0))
    }

    #[test]
    fn a_later_migration_runs_once_and_keeps_the_data() {
        let (mut connection, later) = (current(), [MIGRATIONS, &[ADDS_A_COLUMN]].concat());
        migrate(&mut connection, &later).unwrap();
        migrate(&mut connection, &later).unwrap();
        assert_eq!(note(&connection).unwrap(), "none");
        assert!(matches!(migrate(&mut connection, MIGRATIONS), Err(StoreError::Later(_))));
    }

    #[test]
    fn a_migration_that_fails_undoes_those_before_it() {
        let mut connection = current();
        migrate(&mut connection, &[MIGRATIONS, &[ADDS_A_COLUMN, "NONSENSE"]].concat()).unwrap_err();
        assert_eq!(version(&connection).unwrap(), MIGRATIONS.len());
        assert!(note(&connection).is_err());
    }
}
