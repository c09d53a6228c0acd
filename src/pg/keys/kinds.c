/* From a kind, or from a type, to its tree. */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/keys/kinds.h"
#include "pg/varlena.h"

#define NAME_CHARACTERS                                                        \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *
topk_kind_of_type_name(const char *name)
{
	return name[strspn(name, NAME_CHARACTERS)] ? "text" : pstrdup(name);
}

/*
 * Finds a type by name in any schema, since the search path must not matter.
 * Of several, we take the oldest, so a built-in type wins.
 *
 * A sketch can come from anyone, and we will call the type's input function. So
 * we take only base types, which only a superuser can create. The catalog calls
 * array types base types too; we tell them by their having no array type.
 */
static Oid
find_base_type(const char *name)
{
	Relation types = table_open(TypeRelationId, AccessShareLock);
	ScanKeyData by_name;
	NameData padded;
	HeapTuple tuple;
	Oid found = InvalidOid;

	namestrcpy(&padded, name);
	ScanKeyInit(&by_name, Anum_pg_type_typname, BTEqualStrategyNumber, F_NAMEEQ,
				NameGetDatum(&padded));

	SysScanDesc scan = systable_beginscan(types, TypeNameNspIndexId, true,
										  nullptr, 1, &by_name);

	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_type form = (Form_pg_type) GETSTRUCT(tuple);

		if (form->typtype == TYPTYPE_BASE && form->typisdefined &&
			OidIsValid(form->typarray) &&
			(!OidIsValid(found) || form->oid < found))
			found = form->oid;
	}
	systable_endscan(scan);
	table_close(types, AccessShareLock);
	if (!OidIsValid(found))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("type \"%s\" of the sketch's keys does not exist", name),
				errhint("Install the extension that provides the type."));
	return found;
}

static void
require_syntax(bool holds)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("invalid topk frame: kind of key is malformed"));
}

static topk_kind_tree *
new_tree(topk_kind_tree contents)
{
	return memcpy(palloc(sizeof(contents)), &contents, sizeof(contents));
}

static topk_kind_tree *parse_part(const char **at);

static topk_kind_tree *
parse_scalar(const char **at)
{
	char *name = pnstrdup(*at, strspn(*at, NAME_CHARACTERS));

	require_syntax(*name);
	*at += strlen(name);
	return new_tree((topk_kind_tree){
		TOPK_SCALAR,
		strcmp(name, TOPK_ENUM_KIND) == 0 ? ANYENUMOID : find_base_type(name)});
}

static topk_kind_tree *
parse_row(const char **at)
{
	topk_kind_tree *row = new_tree((topk_kind_tree){TOPK_ROW});

	for (++*at; **at != ')'; row->parts = lappend(row->parts, parse_part(at)))
		require_syntax(row->parts == NIL ||
					   (*(*at)++ == ',' &&
						list_length(row->parts) < MaxTupleAttributeNumber));
	++*at;
	return row;
}

static topk_kind_tree *
parse_part(const char **at)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	topk_kind_tree *tree = **at == '(' ? parse_row(at) : parse_scalar(at);

	for (; strncmp(*at, "[]", 2) == 0; *at += 2)
		tree =
			new_tree((topk_kind_tree){TOPK_ARRAY, .parts = list_make1(tree)});
	return tree;
}

topk_kind_tree *
topk_parse_kind(topk_bytes kind)
{
	const char *at = topk_copy_to_cstring(kind);
	topk_kind_tree *tree = parse_part(&at);

	require_syntax(*at == '\0');
	return tree;
}

static List *
trees_of_fields(Oid type)
{
	TupleDesc columns = lookup_rowtype_tupdesc_copy(type, -1);
	List *fields = NIL;

	for (int i = 0; i < columns->natts; i++)
		if (!TupleDescAttr(columns, i)->attisdropped)
			fields = lappend(
				fields, topk_tree_of_type(TupleDescAttr(columns, i)->atttypid));
	return fields;
}

topk_kind_tree *
topk_tree_of_type(Oid type)
{
	check_stack_depth();
	type = getBaseType(type);
	if (get_typtype(type) == TYPTYPE_COMPOSITE)
		return new_tree(
			(topk_kind_tree){TOPK_ROW, .parts = trees_of_fields(type)});
	if (topk_is_array(type))
		return new_tree((topk_kind_tree){
			TOPK_ARRAY,
			.parts = list_make1(topk_tree_of_type(get_element_type(type)))});
	return new_tree((topk_kind_tree){TOPK_SCALAR, type});
}

bool
topk_is_array(Oid type)
{
	Oid element = get_element_type(type);

	return OidIsValid(element) && get_array_type(element) == type;
}
