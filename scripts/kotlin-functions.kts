// Prints the public top-level functions and properties of some packages of kotlin-stdlib.jar, one signature a line.
// It reads the metadata that the compiler itself reads. Run it through kotlin-functions.sh.

import java.util.zip.ZipFile
import kotlin.metadata.*
import kotlin.metadata.jvm.*

val packages = listOf("collections", "comparisons", "ranges", "sequences", "text")

// Unsigned types are left out. The other primitive types and arrays repeat what Int, Long, Double and Char have.
val skipped = Regex("""\b(U(Byte|Short|Int|Long)\w*|Byte|Short|Float|(Byte|Short|Long|Float|Double|Boolean)Array)\b""")

fun KmType.render(params: List<KmTypeParameter>): String {
    val name = when (val of = (abbreviatedType ?: this).classifier) {
        is KmClassifier.TypeParameter -> params.first { it.id == of.id }.name
        is KmClassifier.Class -> of.name.substringAfterLast('/')
        is KmClassifier.TypeAlias -> of.name.substringAfterLast('/')
    }
    val args = arguments.map { (variance, type) ->
        val prefix = if (variance == KmVariance.INVARIANT) "" else "${variance?.name?.lowercase()} "
        if (type == null) "*" else prefix + type.render(params)
    }
    val text = when {
        name.matches(Regex("Function\\d")) -> {
            val inputs = args.dropLast(if (isSuspend) 2 else 1)
            val result = if (isSuspend) "Unit" else args.last()
            val hasReceiver = annotations.any { it.className == "kotlin/ExtensionFunctionType" }
            val plain = (if (hasReceiver) "${inputs[0]}." else "") + inputs.drop(if (hasReceiver) 1 else 0).joinToString(", ", "(", ") -> $result")
            if (isNullable) "($plain)" else plain
        }
        args.isEmpty() -> name
        else -> args.joinToString(", ", "$name<", ">")
    }
    return if (isNullable) "$text?" else text
}

fun heading(keyword: String, params: List<KmTypeParameter>, receiver: KmType?, name: String): String {
    val declared = params.joinToString(", ", "<", "> ") { p ->
        (if (p.isReified) "reified " else "") + p.name + p.upperBounds.take(1).joinToString("") { " : " + it.render(params) }
    }
    return "$keyword " + (if (params.isEmpty()) "" else declared) + (receiver?.let { it.render(params) + "." } ?: "") + name
}

fun KmFunction.render(): String = heading("fun", typeParameters, receiverParameterType, name) +
    valueParameters.joinToString(", ", "(", "): ${returnType.render(typeParameters)}") { p ->
        (if (p.varargElementType != null) "vararg " else "") + "${p.name}: " + (p.varargElementType ?: p.type).render(typeParameters) +
            if (p.declaresDefaultValue) " = TODO()" else ""
    }

fun KmProperty.render(): String = heading("val", typeParameters, receiverParameterType, name) + ": " + returnType.render(typeParameters)

// What is deprecated as an error or hidden cannot be called any more.
fun Class<*>.isCallable(signature: JvmMethodSignature?): Boolean {
    val method = declaredMethods.find {
        it.name == signature?.name && java.lang.invoke.MethodType.methodType(it.returnType, it.parameterTypes).toMethodDescriptorString() == signature.descriptor
    }
    return method != null && !method.isSynthetic && method.getAnnotation(Deprecated::class.java)?.level != DeprecationLevel.ERROR
}

val lines = sortedSetOf<String>()
for (entry in ZipFile(args.single()).entries()) {
    if (entry.name.substringBeforeLast('/').removePrefix("kotlin/") !in packages || !entry.name.endsWith("Kt.class")) continue
    val file = Class.forName(entry.name.removeSuffix(".class").replace('/', '.'))
    val declared = when (val metadata = KotlinClassMetadata.readLenient(file.getAnnotation(Metadata::class.java))) {
        is KotlinClassMetadata.FileFacade -> metadata.kmPackage
        is KotlinClassMetadata.MultiFileClassPart -> metadata.kmPackage
        else -> continue
    }
    declared.functions.filter { it.visibility == Visibility.PUBLIC && file.isCallable(it.signature) }.mapTo(lines) { it.render() }
    declared.properties.filter { it.visibility == Visibility.PUBLIC && file.isCallable(it.getterSignature) }.mapTo(lines) { it.render() }
}
println("// Kotlin ${KotlinVersion.CURRENT}, as scripts/kotlin-functions.sh lists it.")
for (line in lines.filterNot { skipped.containsMatchIn(it) }) println(line)
