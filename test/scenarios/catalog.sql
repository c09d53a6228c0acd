-- Describes every object of the extension, without OIDs, so that two databases can be compared.
SELECT extversion, pg_describe_object(classid, objid, 0), obj_description(objid, classid::regclass::name),
       CASE WHEN p.prokind = 'f' THEN pg_get_functiondef(p.oid) ELSE pg_get_function_arguments(p.oid) END,
       p.proparallel, p.proacl, to_jsonb(a) - 'aggfnoid', a.aggtransfn::regprocedure
FROM pg_extension e
JOIN pg_depend ON refclassid = e.tableoid AND refobjid = e.oid AND deptype = 'e'
LEFT JOIN pg_proc p ON (classid, objid) = (p.tableoid, p.oid)
LEFT JOIN pg_aggregate a ON a.aggfnoid = p.oid
WHERE extname = 'topk' ORDER BY 2;
